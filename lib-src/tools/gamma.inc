/* Sollya has no gamma function. This builds one from Stirling's series, with an error below 2^-110. */

/* The series' sum B(2k) / (2k (2k - 1)) x^(2k - 1), where the Bernoulli numbers follow from the identity that the sum
   of B(j) / (j! (n + 1 - j)!), for j up to n, is zero. */
procedure stirlingSeries(terms) {
  var factorials, scaled, n, j, sum, series;
  factorials = [|1|];
  for n from 1 to 2 * terms + 1 do factorials = factorials :. (n * factorials[n - 1]);
  scaled = [|1|];
  for n from 1 to 2 * terms do {
    sum = 0;
    for j from 0 to n - 1 do sum = round(sum + scaled[j] / factorials[n + 1 - j], prec, RN);
    scaled = scaled :. -sum;
  };
  series = 0;
  for n from 1 to terms do series = series + round(scaled[2 * n] * factorials[2 * n - 2], prec, RN) * x^(2 * n - 1);
  return horner(series);
};

/* (x - 1/2) (ln x - 1), the leading part of ln gamma(x). */
stirlingLead = (x - 1 / 2) * (log(x) - 1);
stirlingConstant = (log(2 * pi) - 1) / 2;

/* ln gamma(x). The recurrence gamma(x + 1) = x gamma(x) first moves x to where the series is exact enough. */
procedure makeLogGamma(steps, terms) {
  var rising, i;
  rising = 1;
  for i from 0 to steps - 1 do rising = horner(rising * (x + i));
  return stirlingLead(x + steps) + stirlingConstant + substitute(stirlingSeries(terms), 1 / (x + steps)) - log(rising);
};

logGamma = makeLogGamma(24, 16);
