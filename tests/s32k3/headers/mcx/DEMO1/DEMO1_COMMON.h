/* A made-up chip, in the style of NXP's MCUXpresso headers. */
#include "core_cm4.h"

#define PUMP0_BASE (0x40003000u)
#define PUMP0      ((PUMP_Type *)PUMP0_BASE)
