--TEST--
Quoted text reaches a command as it was
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

foreach (["it's", '$(a) `b` "c" \\ *;', "two\nlines", ''] as $text) {
    show(escapeshellarg($text), escapeshellcmd($text), exec('printf %s ' . escapeshellarg($text) . ' | wc -c') == strlen($text));
}
--EXPECT--
["'it'\\''s'","it\\'s",true]
["'$(a) `b` \"c\" \\ *;'","\\$\\(a\\) \\`b\\` \"c\" \\\\ \\*\\;",true]
["'two\nlines'","two\\\nlines",true]
["''","",true]
