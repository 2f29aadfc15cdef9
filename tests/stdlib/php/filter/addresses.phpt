--TEST--
Addresses are validated by their syntax and their range
--FILE--
<?php
$cases = [
    FILTER_VALIDATE_EMAIL => ['a.b+c@example.com', 'a..b@example.com', 'a@localhost', '"a b"@example.com', '"a@b"@example.com', 'a@[192.0.2.1]', 'a@example.1', "a@example.com\n"],
    FILTER_VALIDATE_URL => ['https://u:p@example.com:8/a?b#c', 'example.com', 'http://exa mple.com', 'http://-a.com', 'http://[::1]/', 'mailto:a@example.com', 'http://a_b.com'],
    FILTER_VALIDATE_IP => ['192.0.2.1', '10.0.0.1', '127.0.0.1', '1.2.3', '01.2.3.4', '::1', 'fd00::1', '2001:db8::1', '::ffff:1.2.3.4', '1::2::3'],
    FILTER_VALIDATE_MAC => ['01-23-45-67-89-ab', '0123.4567.89ab', '01:23-45:67:89:ab'],
];
foreach ($cases as $filter => $texts) {
    foreach ($texts as $text) {
        echo json_encode($text), ' ';
        foreach ([0, FILTER_FLAG_NO_PRIV_RANGE, FILTER_FLAG_NO_RES_RANGE, FILTER_FLAG_GLOBAL_RANGE] as $flags) echo (int) (filter_var($text, $filter, $flags) !== false);
        echo "\n";
    }
}
--EXPECT--
"a.b+c@example.com" 1111
"a..b@example.com" 0000
"a@localhost" 0000
"\"a b\"@example.com" 0000
"\"a@b\"@example.com" 1111
"a@[192.0.2.1]" 1111
"a@example.1" 0000
"a@example.com\n" 0000
"https:\/\/u:p@example.com:8\/a?b#c" 1111
"example.com" 0000
"http:\/\/exa mple.com" 0000
"http:\/\/-a.com" 0000
"http:\/\/[::1]\/" 1111
"mailto:a@example.com" 1111
"http:\/\/a_b.com" 0000
"192.0.2.1" 1110
"10.0.0.1" 1010
"127.0.0.1" 1100
"1.2.3" 0000
"01.2.3.4" 0000
"::1" 1100
"fd00::1" 1010
"2001:db8::1" 1110
"::ffff:1.2.3.4" 1100
"1::2::3" 0000
"01-23-45-67-89-ab" 1111
"0123.4567.89ab" 1111
"01:23-45:67:89:ab" 0000
