--TEST--
Backslashes, line breaks and quoted-printable
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
echo addslashes("O'Neil said \"a\\b\"\0"), "\n", addcslashes("a\tZ\x80", "\0..\37A..Z\200"), "\n", quotemeta('1+1=2? [y.n]'), "\n";
show(stripslashes('a\\\'b\\\\c\\'), stripcslashes('\x41\101\n\q'), nl2br("a\r\nb\n\nc"));
show(quoted_printable_encode(str_repeat('é', 14) . " \r\n="), quoted_printable_decode("caf=C3=A9=\r\n!"));
--EXPECT--
O\'Neil said \"a\\b\"\0
a\t\Z\200
1\+1=2\? \[y\.n\]
["a'b\\c","AA\nq","a<br />\r\nb<br />\n<br />\nc"]
["=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=\r\n=C3=A9=C3=A9=20\r\n=3D","café!"]
