--TEST--
Buffers nest, and what is left open is flushed at the end
--FILE--
<?php
ob_start();
echo 'outer';
ob_start(fn($text) => strtoupper($text));
echo 'dropped';
ob_clean();
echo 'inner';
$status = [ob_get_level(), ob_get_length(), ob_get_flush()];
echo json_encode([$status, ob_get_clean(), ob_get_clean()]), "\n";
ob_end_flush();
ob_start(fn($text) => "[$text]");
echo 'last';
--EXPECTF--
[[2,5,"inner"],"outerINNER",false]

Notice: ob_end_flush(): Failed to delete and flush buffer. No buffer to delete or flush in %s on line 10
[last]
