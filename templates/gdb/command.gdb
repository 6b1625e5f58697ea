define regs
  if $argc > 1
    echo regs takes one name, such as PERIPHERAL.REGISTER, without spaces.\n
  else
    if $argc > 0
      # A GDB server's memory map often lists only flash and RAM.
      with language c -- with mem inaccessible-by-default off -- _regs start $arg0
    else
      echo Say `regs PERIPHERAL` or `regs PERIPHERAL.REGISTER`. The peripherals are:\n
      _regs list
    end
  end
end

# Runs a command, and goes on in silence if it fails. Without Python, only `apply` can do so.
define _regs try
  thread apply $_regs_thread -s _regs $arg0 $arg1
end

# In a frame of Rust, GDB warns of the language after the first command. The failure drops that text.
define _regs drop-warning
  set $_regs_name = "?"
  set $_regs_name = 1 / 0
end

define _regs take-bare
  set $_regs_name = "$arg0"
end

define _regs take-quoted
  if $_regs_name[0] == '?'
    set $_regs_name = $arg0
  end
end

define _regs start
  if $_thread == 0
    echo regs needs a target: connect with `target extended-remote` first.\n
  else
    eval "thread apply %d -s _regs drop-warning", $_thread
    set $_regs_thread = $_thread
    _regs try take-bare $arg0
    _regs try take-quoted $arg0
    set $_regs_matched = 0, $_regs_printed = 0, $_regs_checked = 0, $_regs_status_at = 0
    set $_regs_read_at = 0, $_regs_read_bytes = 0
    _regs find
    if !$_regs_matched
      echo No peripheral, cluster or register goes by $arg0. `regs` alone lists the peripherals.\n
    end
  end
end
