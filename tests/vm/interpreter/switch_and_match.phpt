--TEST--
switch compares loosely and match strictly
--FILE--
<?php
function loose($value) { switch ($value) { case 1: return 'one'; case 2: case 3: return 'few'; default: return 'other'; } }
function strict($value) { return match ($value) { 1 => 'one', 2, 3 => 'few', '1' => 'text' }; }
for ($i = 0; $i < 1000; $i++) loose($i % 5) . strict($i % 3 + 1);
foreach (['1', 2.0, true, null] as $value) {
    try { echo loose($value), ' ', strict($value), "\n"; } catch (UnhandledMatchError $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
one text
few Unhandled match case 2.0
one Unhandled match case true
other Unhandled match case NULL
