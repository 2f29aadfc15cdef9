--TEST--
Escaped text stays text in any character set and SQL mode
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
foreach (['DO 1', "SET sql_mode = 'NO_BACKSLASH_ESCAPES'", 'SET NAMES gbk'] as $setup) {
    $db = connect();
    $db->query($setup);
    foreach (["it's", "\\' OR 1 -- ", "\xbf' OR 1 -- ", "\0\n\r\x1a\"", ''] as $text) {
        $rows = $db->query("SELECT HEX(_binary '" . $db->escape($text) . "') AS hex");
        echo $rows === [['hex' => strtoupper(bin2hex($text))]] ? 'same ' : 'changed ';
    }
    echo "\n";
}
--EXPECT--
same same same same same 
same same same same same 
same same same same same
