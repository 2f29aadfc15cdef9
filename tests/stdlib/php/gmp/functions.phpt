--TEST--
Each gmp function gives PHP's result
--FILE--
<?php
function show(...$values) { array_walk_recursive($values, function ($value) { echo is_object($value) ? $value : json_encode($value), ' '; }); echo "\n"; }
$big = gmp_init('0x1234567890abcdef1234567890abcdef');
show(gmp_strval($big, -36), gmp_intval('077'), gmp_add($big, 1), gmp_sub(1, $big), gmp_mul($big, '-3'), gmp_neg(2), gmp_abs(-2));
foreach ([GMP_ROUND_ZERO, GMP_ROUND_PLUSINF, GMP_ROUND_MINUSINF] as $mode) {
    show(gmp_div_qr(-7, 2, $mode), gmp_div_q(-7, 2, $mode), gmp_div_r(-7, 2, $mode), gmp_div(7, 2, $mode));
}
show(gmp_mod(-7, 3), gmp_divexact(12, 4), gmp_cmp($big, 1), gmp_sign(-4), gmp_pow(-3, 45), gmp_powm($big, 65537, 1000003));
show(gmp_sqrt($big), gmp_sqrtrem(10), gmp_root(-27, 3), gmp_rootrem(30, 3), gmp_fact(25), gmp_binomial(70, 35), gmp_binomial(-4, 3));
show(gmp_perfect_square(49), gmp_perfect_power(12), gmp_prob_prime(97), gmp_nextprime($big), gmp_gcd(12, 18), gmp_lcm(12, 18));
show(gmp_gcdext(12, 18), gmp_invert(3, 7), gmp_invert(2, 4), gmp_jacobi(2, 15), gmp_legendre(2, 5), gmp_kronecker(3, 8));
show(gmp_and(12, 10), gmp_or(12, 10), gmp_xor(12, 10), gmp_com(5), gmp_testbit(4, 2), gmp_scan0(7, 0), gmp_scan1(0, 0));
gmp_setbit($big, 200);
gmp_clrbit($big, 0);
show($big, gmp_popcount($big), gmp_popcount(-1), gmp_hamdist(1, 6));
show(bin2hex(gmp_export(0x010203, 2, GMP_LSW_FIRST | GMP_BIG_ENDIAN)), gmp_import("\1\2"));
gmp_random_seed(7);
show(gmp_random_bits(70), gmp_random_range(-5, 500));
--EXPECT--
"12SRDE1XPFEUNNR6AA7S0B4Z3" 63 24197857200151252728969465429440056816 -24197857200151252728969465429440056814 -72593571600453758186908396288320170445 -2 2 
-3 -1 -3 -1 3 
-3 -1 -3 -1 4 
-4 1 -4 1 3 
2 3 1 -1 -2954312706550833698643 989218 
4919131752672543810 3 1 -3 3 3 15511210043330985984000000 112186277816662845432 -20 
true false 2 24197857200151252728969465429440056847 6 36 
6 -1 1 5 false 1 -1 -1 
8 14 6 -6 true 3 -1 
1606938044258990275541986290198362753774931963248222275358190 64 -1 3 
"02030001" 258 
695328127467624149163 206 
