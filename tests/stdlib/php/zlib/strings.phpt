--TEST--
Whole strings, and contexts that take them in pieces
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$text = str_repeat("a line of text\n", 50000);
show(gzinflate(gzdeflate($text)) === $text, gzdecode(gzencode($text, 1)) === $text, bin2hex(gzcompress('abc')));
show(gzuncompress(gzcompress($text, 0)) === $text, zlib_decode(zlib_encode('raw', ZLIB_ENCODING_RAW)));
show(gzdecode(gzencode('four'), 4), gzdecode(gzencode('four'), 3), gzinflate('junk'));

$options = ['dictionary' => ['line', 'text']];
$deflater = deflate_init(ZLIB_ENCODING_DEFLATE, $options + ['level' => 9]);
$packed = deflate_add($deflater, 'a line', ZLIB_NO_FLUSH) . deflate_add($deflater, ' of text', ZLIB_FINISH);
$inflater = inflate_init(ZLIB_ENCODING_DEFLATE, $options);
show(implode(array_map(fn($byte) => inflate_add($inflater, $byte), str_split($packed))));
show(inflate_get_status($inflater), inflate_get_read_len($inflater) > 0);
show(inflate_add(inflate_init(ZLIB_ENCODING_DEFLATE), $packed));
--EXPECTF--
[true,true,"789c4b4c4a0600024d0127"]
[true,"raw"]

Warning: gzdecode(): insufficient memory in %s on line %d

Warning: gzinflate(): data error in %s on line %d
["four",false,false]
["a line of text"]
[1,true]

Warning: inflate_add(): Inflating this data requires a preset dictionary, please specify it in the options array of inflate_init() in %s on line %d
[false]
