--TEST--
iconv converts, measures and searches text, also in a stream
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
ini_set('output_encoding', 'UTF-16BE');
ob_start();
ob_start('ob_iconv_handler');
echo 'a';
ob_end_flush();
show(ob_get_clean());
show(iconv('UTF-8', 'ISO-8859-15', 'é€'), iconv('UTF-8', 'ASCII//IGNORE', "aé\xffb"), iconv('UTF-8', 'ASCII//TRANSLIT', '€ß'));
show(iconv('UTF-8', 'ASCII', 'é'), iconv('UTF-8', 'UTF-16BE', "a\xc3"), iconv('none', 'UTF-8', 'a'), iconv('UTF-8', 'ISO-2022-JP', '日'));
show(iconv('UTF-16', 'UTF-8', "\xfe\xff\0a"), iconv('UTF-16', 'UTF-8', "\xff\xfea\0"), strlen(iconv('UTF-8', 'UTF-32BE', str_repeat('aé', 20000))));
show(iconv('UTF-8', 'UTF-8//IGNORE', "a\xf4\x90\x80\x80é\xc3b"), iconv('UTF-8', 'UTF-8', "a\xe6\x97"));
show(iconv_strlen('é日a'), iconv_substr("\0a\0b\0c", -2, 1, 'UTF-16BE'), iconv_strpos('éaéa', 'a', 2), iconv_strrpos('éaéa', 'é'), iconv_strlen("\xff"));
attempt(fn() => iconv_strpos('é', 'a', 2));
show(iconv_set_encoding('internal_encoding', 'ISO-8859-1'), iconv_get_encoding(), iconv_strlen('é'));
$stream = fopen('php://memory', 'w+');
$filter = stream_filter_append($stream, 'convert.iconv.UTF-8/UTF-16BE', STREAM_FILTER_WRITE);
foreach (str_split('é日', 3) as $byte) fwrite($stream, $byte);
stream_filter_remove($filter);
show(stream_get_contents($stream, offset: 0));
--EXPECT--
["x0061"]
["xe9a4","ab","EURss"]
8: iconv(): Detected an illegal character in input string
8: iconv(): Detected an incomplete multibyte character in input string
2: iconv(): Wrong encoding, conversion from "none" to "UTF-8" is not allowed
[false,false,false,"\u001b$BF|\u001b(B"]
["a","a",160000]
8: iconv(): Detected an incomplete multibyte character in input string
["aéb",false]
8: iconv_strlen(): Detected an illegal character in input string
[3,"x0062",3,2,false]
ValueError: iconv_strpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
8192: iconv_set_encoding(): Use of iconv.internal_encoding is deprecated
[true,{"input_encoding":"UTF-8","output_encoding":"UTF-16BE","internal_encoding":"ISO-8859-1"},2]
["x00e965e5"]
