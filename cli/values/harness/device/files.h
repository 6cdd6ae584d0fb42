// What the programs of a kit share: its files, and the clock.
#ifndef FILES_H
#define FILES_H

#include <stdio.h>
#include <time.h>

FILE *open_file(const char *path);

// Closes the file. What it gives ends in a zero, which is not counted.
char *rest_of(FILE *file, size_t *bytes);

// Goes to the folder in which this program lies, and reads its file `kit`. That begins with the driver's name and the
// number of units. The rest of it, which this gives, is the first lines of the results.
char *enter_kit(char driver[16], unsigned *units);

double seconds_on(clockid_t clock);

#endif
