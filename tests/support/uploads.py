import re

from django.core.files.uploadedfile import SimpleUploadedFile


def upload(content, name="file.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def stored_files(page):
    """The fields by which a form that has come back names its stored uploads."""
    fields = {}
    for name, key in re.findall(r'name="(\w+_stored)" value="(\w+)"', page):
        fields.setdefault(name, []).append(key)
    return fields


def confirmation(page):
    """The fields that confirm an import's preview, or none if the page has no preview."""
    button = re.search(r'name="confirm" value="(\w+)"', page)
    return stored_files(page) | {"confirm": button[1]} if button else {}


def submit(client, address, data, follow=True):
    """Post a form, and confirm its preview if it shows one."""
    response = client.post(address, data, follow=follow)
    if not (confirmed := confirmation(response.text)):
        return response
    typed = {name: value for name, value in data.items() if f"{name}_stored" not in confirmed}
    return client.post(address, typed | confirmed, follow=follow)
