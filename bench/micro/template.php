<?php
// The file that idioms.php includes again and again, as a page does with the template of a row.

declare(strict_types=1);

$classes = $turns % 2 === 0 ? 'row even' : 'row odd';
if ($turns % 10 === 0) {
    $classes .= ' ruled';
}
return "<tr class=\"$classes\"><td>$turns</td></tr>";
