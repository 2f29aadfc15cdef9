--TEST--
A long string that is joined with nothing is shared, and stays apart from what is then appended
--FILE--
<?php
class Page { function __construct(public $text) {} function __toString() { return $this->text; } }
function forms($long, $empty, $null) {
    $variable = ''; $variable .= $long;
    $joined = ''; $joined .= "$empty$long";
    $kept = $long; $kept .= $empty;
    $list = ['']; $list[0] .= $long;
    $page = new Page(''); $page->text .= $long;
    return [$empty . $long, $long . $empty, $empty . $long . $empty, "$long", $null . $long, $empty . $page, $variable,
        $joined, $kept, $list[0], $page->text, implode(',', ['key' => $long]), sprintf('%s', $long)];
}
for ($turn = 0; $turn < 300; $turn++) forms('short', '', null);
$long = str_repeat('x', 1 << 20);
$before = memory_get_usage();
$forms = forms($long, '', null);
echo intdiv(memory_get_usage() - $before + (1 << 18), 1 << 20), " copies\n";
foreach ($forms as $position => &$form) $form .= $position;
unset($form);
echo implode(' ', array_map(fn ($form) => substr($form, (1 << 20) - 1), $forms)), "\n", strlen($long), "\n";
echo strlen(0 . $long), ' ', strlen($long . true), ' ', strlen(false . $long), "\n";
--EXPECT--
0 copies
x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12
1048576
1048577 1048577 1048576
