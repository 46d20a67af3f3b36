#pragma once

/* The rows that are measured while other processes keep the readers' CPU busy. */
void measure_busy(double mouse_hz);
