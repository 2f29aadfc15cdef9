--TEST--
searches that need many steps give the same results under a time limit
--FILE--
<?php
function lengths(): string {
    $page = '<p id=1> ' . str_repeat('word ', 40000) . '</p>' . str_repeat('x', 3000) . '@y';
    $found = [];
    foreach (['#<p[^>]*>\s*(.*?)\s*</p>#s', '#<p(.*)</p>#U', '#(\S+)@y#', '#([^@]*)id#', '#\b(\w+)\d|(@)#', '#(?<=>)(x)\1+#'] as $pattern) {
        $found[] = preg_match($pattern, $page, $groups) ? strlen($groups[1]) : preg_last_error_msg();
    }
    return implode(' ', $found) . "\n";
}
echo lengths();
set_time_limit(100);
echo lengths();
--EXPECT--
199999 200007 3004 3 0 1
199999 200007 3004 3 0 1
