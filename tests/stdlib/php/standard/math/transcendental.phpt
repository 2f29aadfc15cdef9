--TEST--
Trigonometric, hyperbolic and logarithmic functions, and the ends of their domains
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function rounded(float ...$numbers) { echo implode(' ', array_map(fn($number) => sprintf('%.12g', $number), $numbers)), "\n"; }
rounded(pi(), deg2rad(45), rad2deg(1), sin(0.5), cos(0.5), tan(0.5), asin(0.5), acos(0.5), atan(0.5), atan2(1, -2));
rounded(sinh(0.5), cosh(0.5), tanh(0.5), asinh(0.5), acosh(1.5), atanh(0.5), hypot(5, 12));
rounded(exp(2), expm1(1e-10), log(10), log(8, 2), log10(2000), log1p(1e-10), fpow(2, -0.5), sqrt(2));
var_dump(acos(2), atanh(1), fpow(0, -1), log10(0));
show(is_finite(1e308), is_finite(INF), is_finite(NAN), is_infinite(-INF), is_infinite(NAN), is_nan(NAN), is_nan(INF));
--EXPECT--
3.14159265359 0.785398163397 57.2957795131 0.479425538604 0.87758256189 0.546302489844 0.523598775598 1.0471975512 0.463647609001 2.67794504459
0.521095305494 1.12762596521 0.46211715726 0.48121182506 0.962423650119 0.549306144334 13
7.38905609893 1.00000000005e-10 2.30258509299 3 3.30102999566 9.9999999995e-11 0.707106781187 1.41421356237
float(NAN)
float(INF)
float(INF)
float(-INF)
[true,false,false,true,false,true,false]
