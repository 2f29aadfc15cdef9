--TEST--
A file or a stream hashes as its contents do
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$text = file_get_contents(__FILE__);
show(md5_file(__FILE__) === md5($text), hash_hmac_file('sha1', __FILE__, 'k') === hash_hmac('sha1', $text, 'k'), @sha1_file(__FILE__ . '.missing'));
$context = hash_init('md5');
show(hash_update_stream($context, fopen('data:,abcdef', 'r'), 3), hash_final($context));
--EXPECT--
[true,true,false]
[3,"900150983cd24fb0d6963f7d28e17f72"]
