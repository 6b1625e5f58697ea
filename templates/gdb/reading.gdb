# BYTES, and the two words of a type. This is the only access to the target. It reads an integer,
# since GDB would read an array byte by byte.
define _regs fetch-as
  if $_regs_failed && sizeof($arg1 $arg2) == $arg0
    set $_regs_raw = *($arg1 $arg2 *) $_regs_from_address
    set $_regs_bytes = (unsigned char [$arg0]) $_regs_raw, $_regs_failed = 0
  end
end

define _regs fetch
  _regs fetch-as $arg0 unsigned char
  _regs fetch-as $arg0 unsigned short
  _regs fetch-as $arg0 unsigned int
  _regs fetch-as $arg0 unsigned long
  _regs fetch-as $arg0 long long
end

# ADDRESS BYTES. The chip's byte order counts, and not the one that GDB is set to.
define _regs read
  set $_regs_from_address = 0ULL + $arg0, $_regs_failed = 1, $_regs_word = 0ULL, $_regs_i = 0
  # A narrower pointer would lead to another address.
  if sizeof(char *) > 0x4 || !($_regs_from_address >> 0x20)
    _regs try fetch $arg1
  end
  while !$_regs_failed && $_regs_i < $arg1
    set $_regs_word = $_regs_word << 0x8 | $_regs_bytes[$_regs_big ? $_regs_i : $arg1 - 1 - $_regs_i]
    set $_regs_i++
  end
end

# An empty line sets each register apart. IS_REGISTER says whether one follows, or a note.
define _regs part
  if $_regs_printed && ($arg0 || $_regs_printed == 0x2)
    echo \n
  end
  set $_regs_printed = 1 + $arg0
end

# STATUS MASK OWNER SWITCH
define _regs check
  if $_regs_status_at != $arg0
    _regs read $arg0 0x4
    set $_regs_status_at = $arg0, $_regs_status = $_regs_word, $_regs_status_failed = $_regs_failed
  end
  set $_regs_open = !$_regs_status_failed && $_regs_status & $arg1
  if !$_regs_open
    _regs part 0
    echo $arg2  not read: the clock gate $arg3\040
    if $_regs_status_failed
      echo cannot be seen, since the read of its status failed\n
    else
      echo is shut\n
    end
  end
end

# OFFSET. Sets `$_regs_open`, and looks at a gate only for the first of its registers.
define _regs enter
  set $_regs_matched = 1, $_regs_address = $_regs_base + $arg0
  if !$_regs_gate
    set $_regs_open = 1, $_regs_checked = 0
  end
  if $_regs_gate != $_regs_checked
    set $_regs_checked = $_regs_gate
    eval "_regs gate g%u", $_regs_gate
  end
end

# PERIPHERAL NAME REASON
define _regs note
  _regs part 0
  echo $arg0.$arg1
  printf "  at 0x%08llX, not read: ", $_regs_address
  echo $arg2\n
end

# IS_NAMED OFFSET BYTES PERIPHERAL NAME REASON
define _regs skip
  if $_regs_r == 1 || $arg0 || (!$_regs_r && $_regs_at - $_regs_base - $arg1 < $arg2)
    _regs enter $arg1
    if $_regs_open
      _regs note $arg3 $arg4 $arg5
    end
  end
end

# IS_NAMED OFFSET BYTES PERIPHERAL NAME RESET RESET_MASK LAYOUT REST_OF_HEADING
define _regs register
  if $_regs_r == 1 || $arg0 || (!$_regs_r && $_regs_at - $_regs_base - $arg1 < $arg2)
    _regs enter $arg1
    if $_regs_open
      # Views of one width at one address share a read.
      if $_regs_read_at != $_regs_address || $_regs_read_bytes != $arg2
        _regs read $_regs_address $arg2
        set $_regs_read_at = $_regs_address, $_regs_read_bytes = $arg2
        set $_regs_value = $_regs_word, $_regs_value_failed = $_regs_failed
      end
      if $_regs_value_failed
        _regs note $arg3 $arg4 The\040read\040failed.
      else
        set $_regs_reset = 0ULL + $arg5, $_regs_known = 0ULL + $arg6
        _regs show $arg3.$arg4 $arg7 $arg8
      end
    end
  end
end

# The arguments of `register`, and the REASON why it is not read along with its whole peripheral.
define _regs wary
  if $_regs_r == 1
    _regs skip $arg0 $arg1 $arg2 $arg3 $arg4 $arg9
  else
    _regs register $arg0 $arg1 $arg2 $arg3 $arg4 $arg5 $arg6 $arg7 $arg8
  end
end
