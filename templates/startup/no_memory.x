/* This chip's memory map was not known. These regions only carry the link to the message. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256M
  RAM : ORIGIN = 0x20000000, LENGTH = 256M
}

INCLUDE startup.x

ASSERT(0, "
ERROR(startup): the memory map of this chip is not known.
Give it under [memory] in pacsmith.toml, and generate the crate again.");
