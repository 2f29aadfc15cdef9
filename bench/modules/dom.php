<?php
// The DOM: parsing, walking, building and querying.
require __DIR__ . '/timing.php';

function catalog(int $books): string {
    $source = '<catalog xmlns:p="urn:prices">';
    for ($i = 0; $i < $books; $i++)
        $source .= "<book id=\"b$i\" year=\"" . (1900 + $i % 120) . "\"><title>Title &amp; $i</title><p:price>$i.50</p:price></book>\n";
    return "$source</catalog>";
}

function parsed(string $source): DOMDocument {
    $document = new DOMDocument;
    $document->loadXML($source);
    return $document;
}

$small = catalog(3);
$large = catalog(10_000);
$document = parsed($large);
$html = '<html><body>' . str_repeat('<div class="row"><p>Some <b>bold</b> text<br>and a <a href="/to">link</a></div>', 3000);

$cases = [
    'load_small' => function () use ($small): void {
        for ($i = 0; $i < 12_000; $i++) parsed($small);
    },
    'load_and_save_large' => function () use ($large): void {
        for ($i = 0; $i < 8; $i++) parsed($large)->saveXML();
    },
    'html' => function () use ($html): void {
        for ($i = 0; $i < 15; $i++) {
            $page = new DOMDocument;
            $page->loadHTML($html);
            $page->saveHTML();
        }
    },
    'walk' => function () use ($document): void {
        for ($i = 0; $i < 25; $i++) {
            foreach ($document->getElementsByTagName('book') as $book) {
                $book->getAttribute('id');
                for ($node = $book->firstChild; $node !== null; $node = $node->nextSibling) $text = $node->nodeName . $node->textContent;
            }
        }
    },
    'build' => function (): void {
        for ($i = 0; $i < 30; $i++) {
            $made = new DOMDocument;
            $root = $made->appendChild($made->createElement('rows'));
            for ($row = 0; $row < 10_000; $row++) $root->appendChild($made->createElement('row', 'text'))->setAttribute('n', "$row");
        }
    },
    'xpath' => function () use ($document, $small): void {
        for ($i = 0; $i < 10; $i++) (new DOMXPath($document))->query('//book[@year > 1960]/p:price');
        $xpath = new DOMXPath(parsed($small));
        for ($i = 0; $i < 40_000; $i++) $xpath->query('//book/title');
    },
];
foreach ($cases as $label => $case) time_case($label, $case);
