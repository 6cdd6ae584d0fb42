/* A fit whose highest coefficients are short, for a script that has executed header.inc.

   NVIDIA's instructions hold the top word of a double, and any longer constant takes two more instructions to load. The
   highest terms of a series need no more bits than that word has, since the others make up for their rounding. */
topWordBits = 21;

/* As fitAndPrint, but the last `shortTerms` coefficients of a double have a low word of zero. `known` may overlap P. */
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
