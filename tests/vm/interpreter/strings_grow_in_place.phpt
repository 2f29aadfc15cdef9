--TEST--
Appending anything to a long string, or joining onto a result, makes no copy of it
--FILE--
<?php
#[AllowDynamicProperties] class Page { public $body; static $shared; function __toString() { return 'page'; } }
function long_text(): string { return str_repeat('x', 1 << 20); }
$ways = [
    'a float' => function () { $text = long_text(); $text .= 0.5; $text .= true; $text .= null; },
    'an object' => function () { $text = long_text(); $text .= new Page(); },
    'an element' => function () { $list = [long_text()]; $list[0] .= new Page(); },
    'a property' => function () { $page = new Page(); $page->body = long_text(); $page->body .= $page; },
    'a dynamic property' => function () { $page = new Page(); $page->more = long_text(); $page->more .= $page; },
    'a static property' => function () { Page::$shared = long_text(); Page::$shared .= new Page(); Page::$shared = null; },
    'a result' => fn () => long_text() . strlen('tail') . trim('tail'),
    'itself and a float' => function () { $text = long_text(); $half = 0.5; $text = $text . $half; },
];
foreach ($ways as $way => $append) {
    memory_reset_peak_usage();
    $before = memory_get_usage(true);
    for ($i = 0; $i < 5; $i++) $append();
    echo $way, memory_get_peak_usage() - $before < 3 << 19 ? ": in place\n" : ": copied\n";
}
$text = 'before';
$text .= new class { function __toString() { $GLOBALS['text'] = 'meanwhile'; return '+after'; } };
echo $text, "\n";
--EXPECT--
a float: in place
an object: in place
an element: in place
a property: in place
a dynamic property: in place
a static property: in place
a result: in place
itself and a float: in place
before+after
