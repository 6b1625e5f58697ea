#if (defined(CPU_DEMO1))
#include "DEMO1_COMMON.h"
#endif

typedef struct {
  union {                        /* offset: 0x0 */
    __IO uint32_t RATE;          /**< Rate, offset: 0x0 */
    __IO uint8_t RATE_LOW;       /**< Its low byte, offset: 0x0 */
  };
} PUMP_Type;

/*! @name RATE - Rate */
/*! @{ */
#define PUMP_RATE_MODE_MASK  (0x6U)
#define PUMP_RATE_MODE_SHIFT (1U)
/*! MODE - Flow mode
 *  0b00..Stopped
 *  0b1x..Full
 *        flow
 */
/*! @} */
