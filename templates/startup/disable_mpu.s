    /* A bootloader may have left the MPU on, with regions of its own. */
    ldr r0, =0xE000ED90 /* MPU_TYPE, CTRL, RNR, RBAR and RASR */
    movs r1, #0
    dmb sy
    str r1, [r0, #4]
    ldr r2, [r0]
    lsrs r2, r2, #8
    uxtb r2, r2
    b 2f
1:
    str r2, [r0, #8]
    str r1, [r0, #16]
2:
    subs r2, #1
    bpl 1b
