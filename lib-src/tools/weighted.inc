/* Fits a polynomial under any weight. It looks only at the function's values at fixed nodes, because Sollya's own
   remez and fpminimax take very long on the expressions that stand for erfc and gamma. */

/* Evaluates a constant expression, which Sollya would otherwise keep whole. */
procedure number(value) { return round(value, 300, RN); };

/* The normal equations of the least-squares problem. Each row holds its right side, and then its coefficients. */
procedure normalEquations(samples, masses, terms) {
  var moment, side, moments, sides, rows, row, i, k;
  moments = [||];
  sides = [||];
  for k from 0 to 2 * terms - 2 do {
    moment = 0;
    side = 0;
    for i from 0 to length(samples) - 1 do {
      moment = moment + masses[i] * samples[i].scaledPowers[k];
      if k < terms then side = side + masses[i] * samples[i].scaledPowers[k] * samples[i].value;
    };
    moments = moments :. number(moment);
    sides = sides :. number(side);
  };
  rows = [||];
  for i from 0 to terms - 1 do {
    row = [|sides[i]|];
    for k from 0 to terms - 1 do row = row :. moments[i + k];
    rows = rows :. row;
  };
  return rows;
};

/* Solves the equations by Gauss's elimination, and gives the polynomial. Its lowest coefficient is found and rounded
   first, so that the higher ones make up for that rounding. */
procedure solveRounded(rows) {
  var last, pivot, reduced, row, ratio, p, side, i, k;
  last = length(rows) - 1;
  if last < 0 then p = 0 else {
    pivot = rows[last];
    reduced = [||];
    for i from 0 to last - 1 do {
      ratio = number(rows[i][last + 1] / pivot[last + 1]);
      row = [||];
      for k from 0 to last do row = row :. number(rows[i][k] - ratio * pivot[k]);
      reduced = reduced :. row;
    };
    p = solveRounded(reduced);
    side = pivot[0];
    for k from 0 to last - 1 do side = side - pivot[k + 1] * coeff(p, k);
    p = p + round(side / pivot[last + 1], format, RN) * _x_^last;
  };
  return p;
};

/* Finds a polynomial P with `terms` coefficients for which weight (P - f) is small on the domain, and prints it.
   This is Lawson's method: each pass gives more mass to the nodes where the last one's error was large. The
   printed error is the worst at the nodes. */
procedure fitWeightedAndPrint(name, f, domain, weight, terms) {
  var count, node, scaledPowers, samples, masses, heavier, p, miss, worst, i, k, pass;
  count = 3 * terms + 20;
  samples = [||];
  masses = [||];
  for i from 1 to count do {
    node = round(mid(domain) + (sup(domain) - mid(domain)) * cos((i - 1 / 2) * pi / count), double, RN);
    scaledPowers = [|round(weight(node)^2, double, RN)|];
    for k from 1 to 2 * terms - 2 do scaledPowers = scaledPowers :. number(scaledPowers[k - 1] * node);
    samples = samples :. {.node = node, .value = round(f(node), 100, RN), .scaledPowers = scaledPowers};
    masses = masses :. 1;
  };
  for pass from 1 to 4 do {
    p = solveRounded(normalEquations(samples, masses, terms));
    worst = 0;
    heavier = [||];
    for i from 0 to count - 1 do {
      miss = round(abs(p(samples[i].node) - samples[i].value) * sqrt(samples[i].scaledPowers[0]), double, RN);
      worst = max(worst, miss);
      heavier = heavier :. round(masses[i] * miss, double, RN);
    };
    masses = heavier;
  };
  printPolynomial(name, p, worst);
};
