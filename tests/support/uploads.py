from django.core.files.uploadedfile import SimpleUploadedFile


def upload(content, name="file.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
