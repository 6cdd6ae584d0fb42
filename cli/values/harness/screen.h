// Clears the results that the C library's wider functions show to be right. It never condemns one, and needs no MPFR.
#ifndef SCREEN_H
#define SCREEN_H

#include "verdict.h"

// What `screen_batch` gives in place of an error.
enum { SCREEN_UNDEFINED = -1, SCREEN_SUSPECT = -2 };

// These two are for a job whose `screen` is not SCREEN_MPFR. The first works out what one result should be for the
// batch's arguments. The second then estimates the error of each lane, in any batch that has the same arguments.
void expect_batch(const Job *job, unsigned result, const Batch *batch);
void screen_batch(const Job *job, unsigned result, const Batch *batch, double errors[BATCH_LANES]);

// For a closer look at a suspect.
Evaluator screen_evaluator(const Job *job);

#endif
