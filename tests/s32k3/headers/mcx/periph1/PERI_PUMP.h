#include "DEMO2_COMMON.h"

typedef struct {
  __IO uint16_t RATE;            /**< Rate, offset: 0x0 */
} PUMP_Type;
