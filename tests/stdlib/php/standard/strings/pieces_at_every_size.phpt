--TEST--
Cutting, joining and replacing agree with byte-by-byte loops at every size
--FILE--
<?php
function cut(string $separator, string $text): array {
    $parts = [''];
    for ($at = 0; $at < strlen($text); $at++) {
        if (substr_compare($text, $separator, $at, strlen($separator)) === 0) {
            $parts[] = '';
            $at += strlen($separator) - 1;
        } else {
            $parts[count($parts) - 1] .= $text[$at];
        }
    }
    return $parts;
}
function glue(string $separator, array $parts): string {
    return array_reduce($parts, fn($text, $part) => $text === null ? $part : $text . $separator . $part);
}
mt_srand(1);
$checked = 0;
foreach ([...range(0, 140), 600, 3000, 9000] as $size) {
    foreach ([2, 9, 300] as $rarity) {
        for ($text = ''; strlen($text) < $size;) $text .= mt_rand(1, $rarity) === 1 ? ',' : "abc\xe9"[mt_rand(0, 3)];
        foreach ([',', ',,', 'a,b'] as $separator) {
            $parts = cut($separator, $text);
            $other = str_repeat('=', $size % 40);
            $are_right = [
                'explode' => explode($separator, $text) === $parts,
                'negative limit' => explode($separator, $text, -2) === array_slice($parts, 0, -2),
                'limit' => count($some = explode($separator, $text, 258)) === min(258, count($parts))
                    && glue($separator, $some) === $text,
                'implode' => implode($other, $parts) === glue($other, $parts),
                'str_replace' => str_replace($separator, $other, $text, $count) === glue($other, $parts)
                    && $count === count($parts) - 1,
                'substr_count' => substr_count($text, $separator) === count($parts) - 1,
                'strpos' => strpos($text, $separator) === (count($parts) > 1 ? strlen($parts[0]) : false),
            ];
            foreach (array_keys($are_right, false) as $name) echo "$name is wrong for $size bytes\n";
            $checked++;
        }
        $tokens = [];
        for ($token = strtok($text, ",\xe9"); $token !== false; $token = strtok(",\xe9")) $tokens[] = $token;
        $words = array_values(array_filter(cut(',', strtr($text, "\xe9", ',')), strlen(...)));
        if ($tokens !== $words || str_word_count($text, 1) !== $words || str_word_count($text) !== count($words)) {
            echo "the words are wrong for $size bytes\n";
        }
    }
}
echo $checked, "\n";
echo strtok('a,b c;d,e', ','), strtok(' '), '|', strtok(','), "\n";
echo strtr('abcde', 'abca', '1234'), ' ', trim('.-a.-', '-.'), ' ', rtrim('abcd', 'b..d'), ' ', trim('wxyzaw', 'zyxw'), "\n";
echo ucwords('a_long-name_of.more_than_one_block', '_-'), ' ', ucwords('abab', 'A'), ' ';
echo strip_tags('<a title="more than a block > of text" x=1>a</a><b class=more-than-a-block>b<i', '<b>'), "\n";
echo json_encode([count_chars("ba\xffb", 1), bin2hex(count_chars("ba\xffb", 3)), count(count_chars('ab', 2))]), "\n";
echo json_encode([sscanf("1 a\0b", '%d %s %s'), sscanf("ab\0c", '%[^x]%n'), sscanf("\0 1", '%d')]), "\n";
--EXPECT--
1296
ab|c;d
423de a a a
A_Long-Name_Of.more_Than_One_Block ABab a<b class=more-than-a-block>b
[{"97":1,"98":2,"255":1},"6162ff",254]
[[1,"a",null],["ab",2],null]
