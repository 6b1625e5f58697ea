/* CCSIDR and CSSELR. */
ldr r3, =0xE000ED80
movs r1, #0
str r1, [r3, #4]
dsb sy
ldr r1, [r3]
/* __NAME__, for each set and way. A Cortex-M7 has 4 ways, and lines of 32 bytes. */
ldr r3, =__ADDRESS__
lsls r1, r1, #4
lsrs r1, r1, #17
lsls r1, r1, #5
movs r2, #1
lsls r2, r2, #30
2: str r1, [r3]
adds r1, r1, r2
bcc 2b
subs r1, #32
bhs 2b
