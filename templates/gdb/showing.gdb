# PATH LAYOUT REST_OF_HEADING. Shows `$_regs_value` as `pacsmith decode` does.
define _regs show
  _regs part 1
  echo $arg0 =\040
  _regs hex $_regs_value 0x2*$_regs_read_bytes
  printf "  at 0x%08llX, reset ", $_regs_address
  echo $arg2\n
  set $_regs_changed = ($_regs_value ^ $_regs_reset) & $_regs_known, $_regs_named = 0ULL
  # The first pass measures the columns.
  set $_regs_printing = 0, $_regs_values_width = 0, $_regs_variants_width = 0, $_regs_resets_width = 0
  _regs layout $arg1
  set $_regs_printing = 1
  _regs layout $arg1
  if $_regs_named && $_regs_value & ~$_regs_named
    echo ! reserved bits are set:\040
    _regs bits $_regs_value&~$_regs_named
  end
  if $_regs_changed
    echo * bits that differ from reset:\040
    _regs bits $_regs_changed
  end
end

# NUMBER DIGITS
define _regs hex
  eval "printf \"0x%%0%dllX\", $arg0", $arg1
end

define _regs bits
  set $_regs_rest = $arg0, $_regs_i = 0
  _regs hex $_regs_rest 0x2*$_regs_read_bytes
  echo \040(
  while $_regs_rest
    if $_regs_rest & 1
      printf "%d", $_regs_i
      if $_regs_rest > 1
        echo ,\040
      end
    end
    set $_regs_rest = $_regs_rest >> 1, $_regs_i++
  end
  echo )\n
end

# Spaces are printed only once something follows them.
define _regs gap
  if $_regs_gap
    eval "printf \"%%%dc\", 0x20", $_regs_gap
  end
  set $_regs_gap = 0
end

# COLUMN_WIDTH. Ends a cell of `$_regs_length` characters. A column without any text is left out.
define _regs cell
  set $arg0 = $_regs_length > $arg0 ? ($_regs_length < __WIDEST__ ? $_regs_length : __WIDEST__) : $arg0
  set $_regs_gap += $arg0 ? 0x2 + ($arg0 > $_regs_length ? $arg0 - $_regs_length : 0) : 0, $_regs_length = 0
end

# NUMBER WIDTH IS_SIGNED
define _regs number
  set $_regs_negative = $arg2 && $arg0 >> ($arg1 - 1), $_regs_digits = ($arg1 + 0x3) / 0x4
  set $_regs_decimal = $_regs_negative ? ($arg0 ^ $_regs_ones) + 1 : $arg0, $_regs_rest = $_regs_decimal
  set $_regs_long = $_regs_negative || $_regs_decimal > 0x9
  set $_regs_length += 1 + $_regs_negative + ($_regs_long ? 0x5 + $_regs_digits : 0)
  while $_regs_rest > 0x9
    set $_regs_rest /= 0xA, $_regs_length++
  end
  if $_regs_printing
    if $_regs_negative
      echo -
    end
    printf "%llu", $_regs_decimal
    if $_regs_long
      echo \040(
      _regs hex $arg0 $_regs_digits
      echo )
    end
  end
end

# OFFSET WIDTH IS_SIGNED LABEL HAS_TEXT TEXT VALUES
define _regs field
  set $_regs_ones = ~0ULL >> (0x40 - $arg1), $_regs_named |= $_regs_ones << $arg0
  set $_regs_now = $_regs_value >> $arg0 & $_regs_ones, $_regs_before = $_regs_reset >> $arg0 & $_regs_ones
  set $_regs_gap = 0, $_regs_length = 0, $_regs_found = 0, $_regs_in_text = 0, $_regs_has_text = $arg4
  if $_regs_printing
    printf "%c ", $_regs_changed >> $arg0 & $_regs_ones ? '*' : ' '
    echo $arg3
  end
  _regs number $_regs_now $arg1 $arg2
  _regs cell $_regs_values_width
  _regs values $arg6
  _regs cell $_regs_variants_width
  if $_regs_now != $_regs_before && !(~$_regs_known >> $arg0 & $_regs_ones)
    if $_regs_printing
      _regs gap
      echo reset\040
    end
    set $_regs_length = 0x6
    _regs number $_regs_before $arg1 $arg2
  end
  _regs cell $_regs_resets_width
  if $_regs_printing
    if $arg4
      _regs gap
      echo $arg5
    end
    set $_regs_found = 0, $_regs_in_text = 1
    _regs values $arg6
    echo \n
  end
end

# MASK VALUE VARIANT_LENGTH VARIANT HAS_MEANING MEANING. The first case that matches counts.
define _regs case
  if !$_regs_found && ($_regs_now & $arg0) == $arg1
    set $_regs_found = 1, $_regs_length = $arg2
    if $_regs_printing && !$_regs_in_text && $arg2
      _regs gap
      echo $arg3
    end
    if $_regs_in_text && $arg4
      _regs gap
      if $_regs_has_text
        echo :\040
      end
      echo $arg5
    end
  end
end
