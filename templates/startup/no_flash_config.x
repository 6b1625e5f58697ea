/* GNU ld sees the symbol only from before the INSERT below. */
ASSERT(DEFINED(__flash_config)
  || ORIGIN(FLASH) >= @FIELD_END@ || ORIGIN(FLASH) + LENGTH(FLASH) <= @FIELD@, "
ERROR(startup): the flash configuration field is missing.
FLASH covers @FIELD@, so memory.x must include flash_config.x before startup.x.");

/* What flash_config.x has not taken: above a bootloader, the field is the bootloader's. */
SECTIONS
{
  .stray_flash_config : { KEEP(*(.flash_config .FlashConfig)); } > FLASH
  /DISCARD/ : { *(.flash_config.default); }
} INSERT BEFORE .data;

ASSERT(SIZEOF(.stray_flash_config) == 0, "
ERROR(startup): the flash configuration field is misplaced.
This program does not hold @FIELD@, where the chip reads the field, so it must not define one.");
