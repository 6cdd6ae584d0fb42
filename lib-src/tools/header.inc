/* What every script here shares. A script NAME.sollya prints the header generic/include/math/constants/NAME.h.

   It defines a procedure that prints the constants for one precision, and hands it to printHeader. That procedure
   may read these: isDouble; format, for Sollya's round and fpminimax; and bits, the length of a significand. */
prec = 400!;
verbosity = 0!;
roundingwarnings = off!;

isDouble = false;
format = single;
bits = 24;

procedure byPrecision(forFloat, forDouble) {
  var chosen;
  if isDouble then chosen = forDouble else chosen = forFloat;
  return chosen;
};

procedure printLiteral(value) {
  display = hexadecimal!;
  if value == 0 then write("0.0") else write(value);
  if !isDouble then write("f");
  display = decimal!;
};

/* Prints the nearest real to a value, as a macro. */
procedure printConstant(name, value) {
  write("#define ", name, " (");
  printLiteral(round(value, format, RN));
  write(")\n");
};

/* Prints a value as NAME_HI, which has that many bits, and NAME_LO, which has the rest. */
procedure printPair(name, value, highBits) {
  printConstant(name @ "_HI", round(value, highBits, RN));
  printConstant(name @ "_LO", value - round(value, highBits, RN));
};

/* Prints a function that evaluates the polynomial p by Horner's rule. `worst`, its error, goes into its comment. */
procedure printPolynomial(name, p, worst) {
  var i, tenths;
  tenths = floor(-10 * log2(worst));
  write("\n// The approximation's error is below 2^-", floor(tenths / 10), ".", tenths - 10 * floor(tenths / 10), ".\n");
  write("HELPER real ", name, "(real x) {\n  real p = ");
  printLiteral(coeff(p, degree(p)));
  for i from degree(p) - 1 to 0 by -1 do {
    write(";\n  p = mul_add(p, x, ");
    printLiteral(coeff(p, i));
    write(")");
  };
  write(";\n  return p;\n}\n");
};

/* NVIDIA's instructions hold the top word of a double, and any longer constant takes two more instructions to load. The
   highest terms of a series need no more bits than that word has, since the others make up for their rounding. */
topWordBits = 21;

/* Finds the polynomial P with `terms` coefficients for which known + x^lowest P(x^step) has the least relative error
   against f on the domain, and prints it. The last `shortTerms` coefficients of a double have a low word of zero. */
procedure fitShortAndPrint(name, f, domain, known, lowest, step, terms, shortTerms) {
  var exponents, formats, i, fitted, p;
  exponents = [||];
  formats = [||];
  for i from 0 to terms - 1 do {
    exponents = exponents :. (lowest + step * i);
    if isDouble && i >= terms - shortTerms then formats = formats :. topWordBits else formats = formats :. bits;
  };
  fitted = fpminimax(f, exponents, formats, domain, relative, floating, known);
  p = 0;
  for i from 0 to terms - 1 do p = p + coeff(fitted - known, lowest + step * i) * _x_^i;
  printPolynomial(name, p, dirtyinfnorm(fitted / f - 1, domain));
};

procedure fitAndPrint(name, f, domain, known, lowest, step, terms) {
  fitShortAndPrint(name, f, domain, known, lowest, step, terms, 0);
};

procedure printHeader(name, printConstants) {
  write("// Made by tools/", name, ".sollya. Change that script, and run `npm run constants`.\n");
  write("#pragma once\n\n#include <math/real.h>\n\n#ifdef IN_DOUBLE\n");
  isDouble = true;
  format = double;
  bits = 53;
  printConstants();
  write("#else\n");
  isDouble = false;
  format = single;
  bits = 24;
  printConstants();
  write("#endif\n");
};
