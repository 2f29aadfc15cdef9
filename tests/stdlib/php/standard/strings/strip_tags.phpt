--TEST--
Tags, comments and code go, and allowed tags stay
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(strip_tags('<p title="a>b">One</p><!-- <b> --> 1 < 2<?php echo "?>"; ?>!'), strip_tags('<B>a</B><br/><i>b</i>', '<b><br>'), strip_tags('<a>x</a><u>', ['a']));
--EXPECT--
["One 1 < 2!","<B>a</B><br/>b","<a>x</a>"]
