--TEST--
A decompression bomb meets the memory limit
--INI--
memory_limit=16M
--FILE--
<?php
$deflater = deflate_init(ZLIB_ENCODING_RAW, ['level' => 1]);
$block = deflate_add($deflater, str_repeat("\0", 1 << 20), ZLIB_FULL_FLUSH);
gzinflate(str_repeat($block, 1000));
--EXPECTF--
Fatal error: Allowed memory size of 16777216 bytes exhausted (tried to allocate %d bytes) in %s on line %A
