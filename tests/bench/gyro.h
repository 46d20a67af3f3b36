/* The row of four pads that stream motion, and what its driver and its two readers agree on. */
#pragma once

#define GYRO_PADS 4

/*
 * The sensors' clock moves so far with each sample that tact does not bridge a lost one. So the
 * degrees that arrive count the samples that did.
 */
#define GYRO_STEP_US 200000
#define GYRO_YAW_RATE 100
#define GYRO_DEGREES_PER_SAMPLE (GYRO_YAW_RATE * (GYRO_STEP_US / 1e6))

void measure_gyro(void);
