// Numbers and quantities as text, the same in every locale.
//
// Units: us ms s min h; um mm cm m; deg rad; Hz; g kg; mV V; mA A; mAh Ah; N; mm/s m/s; mm/s2 m/s2;
// deg/s rad/s; deg/s2 rad/s2; kB MB GB; ppm %; px.
#ifndef MOTHERLAB_BASE_UNITS_H
#define MOTHERLAB_BASE_UNITS_H

#include "motherlab/base/error.h"

enum { NUMBER_TEXT_SIZE = 40 };

// The whole text as a finite decimal number.
bool number_parse(double *number, const char *text);

// The shortest text that reads back as exactly this number. Returns `text`.
const char *number_format(char text[NUMBER_TEXT_SIZE], double number);

// Reads "15h", "2.5 s" or "1h 30min" and gives the value in `unit`. With a null unit it reads a
// plain number. The error is an ERROR_INPUT that says what would be right.
bool quantity_parse(double *value, const char *text, const char *unit, struct error *error);

// How many `to` make one `from`. False if either is unknown or they measure different things.
bool unit_factor(double *factor, const char *from, const char *to);

// A duration rounded for people: "36 s", "12 min", "4.7 h". Returns `text`.
const char *duration_format(char text[NUMBER_TEXT_SIZE], double duration_s);

#endif
