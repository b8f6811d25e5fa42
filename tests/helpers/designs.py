"""SVG and PDF files, written by hand so that a test can put anything in them."""

import base64
import io

LOGO = """<rect width="200" height="100" fill="#fff4d6"/><circle cx="50" cy="50" r="35" fill="#d02020"/>
<path d="M100 85 130 15 160 85Z" fill="#2040c0"/><path d="M170 20h20v20h-10v40h-10Z" fill="#108040"/>"""
RED_SQUARE = b"1 0 0 rg 50 25 50 50 re f"
BLUE_PAGE = b"0 0 1 rg 0 0 200 100 re f"


def svg(body=LOGO, size='width="200" height="100"', prolog=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{prolog}<svg {namespaces} {size}>{body}</svg>".encode()


def data_url(data, media_type):
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def encoded(image, format_name="PNG"):
    out = io.BytesIO()
    image.save(out, format_name)
    return out.getvalue()


def pdf(*pages, size=(200, 100), page_entries=b"", trailer_entries=b""):
    """A PDF with these content streams as its pages. /F1 is Helvetica."""
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    resources = b"/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for content in pages:
        place = b"/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents %d 0 R" % (*size, len(objects) + 2)
        objects.append(b"<</Type/Page%s%s%s>>" % (place, resources, page_entries))
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content))
    data = b"%PDF-1.5\n"
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root 1 0 R%s>>\n" % (len(objects) + 1, trailer_entries)
    return data + table + trailer + b"startxref\n%d\n%%%%EOF\n" % len(data)


def illustrator(content):
    return pdf(content, page_entries=b"/PieceInfo<</Illustrator<</Private<</AIPrivateData1 (layers)>>>>>>")


def encrypted_pdf():
    entries = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)
    return pdf(RED_SQUARE, trailer_entries=entries)
