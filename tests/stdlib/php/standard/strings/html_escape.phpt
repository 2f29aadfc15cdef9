--TEST--
Escaping follows the flags, and malformed UTF-8 never gets through
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
echo htmlspecialchars("<a href='x'>Tom & \"Jerry\"</a> é"), "\n", htmlspecialchars("'\"", ENT_NOQUOTES), htmlspecialchars("'", ENT_QUOTES | ENT_HTML5), "\n";
show(htmlspecialchars("a\xe2\x82<"), htmlspecialchars("a\xff", ENT_QUOTES), htmlspecialchars("a\xff", ENT_IGNORE), htmlspecialchars("\x01", ENT_DISALLOWED));
echo htmlspecialchars('&amp; &#39; &bogus; &', double_encode: false), "\n";
echo htmlentities('café €'), htmlentities("<\u{20d2}fj!", ENT_HTML5), htmlentities("\x80", ENT_QUOTES, 'cp1252'), "\n";
echo strlen(htmlspecialchars(str_repeat('"', 5000))), "\n";
--EXPECT--
&lt;a href=&#039;x&#039;&gt;Tom &amp; &quot;Jerry&quot;&lt;/a&gt; é
'"&apos;
["a�&lt;","","a","�"]
&amp; &#39; &amp;bogus; &amp;
caf&eacute; &euro;&nvlt;&fjlig;&excl;&euro;
30000
