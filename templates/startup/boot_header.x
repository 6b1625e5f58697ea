/* The boot header, from which the chip's own firmware learns where the vector table is. */

MEMORY
{
  __BOOT_HEADER : ORIGIN = @FIELD@, LENGTH = @FIELD_END@ - @FIELD@
}

SECTIONS
{
  .boot_header :
  {
    __boot_header = .;
    KEEP(*(.boot_header.default));
  } > __BOOT_HEADER AT> __BOOT_HEADER
} INSERT BEFORE .vector_table;

ASSERT(ORIGIN(FLASH) >= @FIELD_END@ && ORIGIN(FLASH) < @SECTOR_END@, "
ERROR(startup): FLASH must start above the boot header at @FIELD@, and in its sector.
The memory.x of an application above a bootloader must not include boot_header.x.");
