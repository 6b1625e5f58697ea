# GDB cannot compare strings, so a name is known by a number: its key. An empty name has the key 1.
# Only letters and digits count, in either case, and whatever parts two numbers.
define _regs key
  set $_regs_key = 1ULL, $_regs_i = $arg0, $_regs_after_digit = 0, $_regs_parted = 0
  while $_regs_i < $arg1
    set $_regs_c = $_regs_name[$_regs_i++]
    set $_regs_c = $_regs_c >= 'a' && $_regs_c <= 'z' ? $_regs_c - 0x20 : $_regs_c
    set $_regs_digit = $_regs_c >= '0' && $_regs_c <= '9'
    set $_regs_subscripted = $_regs_subscripted || $_regs_c == '['
    if $_regs_digit && $_regs_after_digit && $_regs_parted
      set $_regs_key = ($_regs_key * __FACTOR__ + '_') % __MODULUS__
    end
    set $_regs_parted = !$_regs_digit && ($_regs_c < 'A' || $_regs_c > 'Z')
    if !$_regs_parted
      set $_regs_key = ($_regs_key * __FACTOR__ + $_regs_c) % __MODULUS__, $_regs_after_digit = $_regs_digit
    end
  end
end

# Shows what the name selects. `$_regs_p` is the key of the peripheral, or 0 for any. `$_regs_r` is
# that of the rest, or 0 if `$_regs_at` is an address.
define _regs find
  set $_regs_end = (int) sizeof($_regs_name) - 1, $_regs_from = 0, $_regs_subscripted = 0, $_regs_at = 0ULL
  if $_regs_end > 0x2 && $_regs_name[0] == '0' && ($_regs_name[1] | 0x20) == 'x'
    _regs find-address
  else
    if $_regs_end > 0x3 && $_regs_name[0] == 'I' && $_regs_name[1] == 'P' && $_regs_name[0x2] == '_'
      _regs find-name
      set $_regs_from = 0x3
    end
    _regs find-name
  end
end

define _regs find-name
  # The longest part that is a peripheral's name wins.
  set $_regs_split = $_regs_end
  while $_regs_split > $_regs_from && !$_regs_matched
    set $_regs_c = $_regs_name[$_regs_split]
    if $_regs_c == 0 || $_regs_c == '.' || $_regs_c == '-' || $_regs_c == '_'
      _regs key $_regs_from $_regs_split
      set $_regs_p = $_regs_key
      _regs key $_regs_split $_regs_end
      set $_regs_r = $_regs_key
      _regs peripherals
    end
    set $_regs_split--
  end
  _regs key $_regs_from $_regs_end
  if !$_regs_matched && $_regs_key != 1
    set $_regs_p = 0, $_regs_r = $_regs_key
    _regs peripherals
  end
end

define _regs find-address
  set $_regs_p = 0, $_regs_r = 0, $_regs_i = 0x2
  while $_regs_i < $_regs_end && !($_regs_at >> 0x3C)
    set $_regs_c = $_regs_name[$_regs_i]
    if $_regs_c >= '0' && $_regs_c <= '9'
      set $_regs_at = $_regs_at * 0x10 + $_regs_c - '0'
    else
      if ($_regs_c | 0x20) >= 'a' && ($_regs_c | 0x20) <= 'f'
        set $_regs_at = $_regs_at * 0x10 + ($_regs_c | 0x20) - 'a' + 0xA
      else
        if $_regs_c != '_'
          loop_break
        end
      end
    end
    set $_regs_i++
  end
  if $_regs_i == $_regs_end
    _regs peripherals
  end
end

# IS_NAMED BASE SIZE IS_BIG_ENDIAN GATE BLOCK NAME
define _regs peripheral
  if $arg0 || (!$_regs_p && ($_regs_r || $_regs_at - $arg1 < $arg2))
    set $_regs_base = 0ULL + $arg1, $_regs_big = $arg3, $_regs_gate = $arg4
    set $_regs_matched = $_regs_matched || $_regs_r == 1
    _regs block $arg5 $arg6
  end
end

# KEY PERIPHERAL NAME OTHER_NAME: an index that a C array and the vendor's numbers read differently.
define _regs unclear
  if $_regs_subscripted && $_regs_r == $arg0
    echo That could mean two registers: $arg1.$arg2 as in a C array, or $arg1.$arg3 by its number. Name one.\n
    set $_regs_matched = 1, $_regs_r = __MODULUS__
  end
end
