# The command `regs`, from `pacsmith map --format gdb`. It needs GDB 9 or later, and nothing else.
#
# No string is ever given to `printf` or to a function here, since GDB would copy it to the target.
# Text goes through `echo`, and every number above 1 is hexadecimal, whatever the user's radix is.

define-prefix _regs
define-prefix _regs block
define-prefix _regs gate
define-prefix _regs layout
define-prefix _regs values

# Inside an `if`, GDB redefines a command without a question, so this file can be sourced again.
if 1
__COMMANDS__
end

document regs
Show the target's registers as named fields.
Usage: regs [PERIPHERAL | PERIPHERAL.CLUSTER | PERIPHERAL.REGISTER | REGISTER | 0xADDRESS]
Letter case does not matter. Without a name, it lists the peripherals.
It writes nothing. It reads no register whose clock gate is shut, that is write-only,
or whose read has an effect. It reads RAM that may be unwritten, and a register whose
effect is unknown, only if you name it. A * marks what differs from the value after reset.
end
