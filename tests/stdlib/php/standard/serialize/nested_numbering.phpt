--TEST--
back-references cross into the text of a Serializable
--FILE--
<?php
error_reporting(E_ALL & ~E_DEPRECATED);
eval('class Box implements Serializable {
    public $content;
    function serialize() { return serialize($this->content); }
    function unserialize($text) { $this->content = unserialize($text); }
}');
$box = new Box;
$box->content = new stdClass;
echo $text = serialize([$box, $box->content]), "\n";
[$box, $content] = unserialize($text);
var_dump($box->content === $content);
--EXPECT--
a:2:{i:0;C:3:"Box":19:{O:8:"stdClass":0:{}}i:1;r:3;}
bool(true)
