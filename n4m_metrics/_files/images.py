"""PNG and TIFF masks: a palette image by index, and a colour image by colour."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .source import Array


def _by_colour(name: str, kind: str, pixels: NDArray[Any], has_alpha: bool) -> Array:
    """One number for each colour: 0xRRGGBB at 8 bits a channel, with any transparency above.

    0 is the background, which is black, unless some pixels are wholly transparent.
    """
    bits, channels = 8 * pixels.itemsize, pixels.shape[-1] - has_alpha
    if pixels.dtype.kind != "u" or bits * pixels.shape[-1] > 64:
        raise ValueError(f"its {pixels.shape[-1]} channels of {pixels.dtype} are not a colour mask")
    packed = np.zeros(pixels.shape[:-1], np.uint32 if bits * pixels.shape[-1] <= 32 else np.uint64)
    opaque = np.iinfo(pixels.dtype).max
    if has_alpha:
        packed |= opaque - pixels[..., -1]
    for channel in range(channels):
        packed <<= bits
        packed |= pixels[..., channel]
    if has_alpha and (is_clear := pixels[..., -1] == 0).any():
        packed[packed == 0] = opaque << bits * channels
        packed[is_clear] = 0
    return Array(name, packed, f"{kind} by colour", is_colour=(bits, channels) == (8, 3))


def read_png(path: Path, name: str) -> Array:
    from PIL import ImageSequence, PngImagePlugin

    # Image.open would also take a JPEG under this name, and refuse a whole-slide mask as too large.
    with PngImagePlugin.PngImageFile(path) as image:
        if image.mode in ("RGB", "RGBA") and ";16" in str(image.tile[0].args):
            import imagecodecs  # Pillow would drop the low 8 bits of each channel

            pixels = imagecodecs.png_decode(path.read_bytes())
            return _by_colour(name, "PNG", pixels, has_alpha=pixels.shape[-1] != 3)
        mode = image.mode
        frames = [np.asarray(frame) for frame in ImageSequence.Iterator(image)]
    pixels = frames[0] if len(frames) == 1 else np.stack(frames)
    if mode in ("RGB", "RGBA", "LA"):
        return _by_colour(name, "PNG", pixels, has_alpha=mode != "RGB")
    labels = pixels.astype(np.uint8) if mode == "1" else pixels
    return Array(name, labels, "PNG by palette index" if mode == "P" else "PNG")


def read_tiff(path: Path, name: str) -> Array:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        page, axes = tiff.pages.first, tiff.series[0].axes
        if page.compression in (tifffile.COMPRESSION.JPEG, tifffile.COMPRESSION.OJPEG):
            raise ValueError("its JPEG compression has changed the labels; save it without loss")
        # Pages that were written one at a time are each a series.
        if len({series.shape for series in tiff.series}) > 1:
            raise ValueError(f"its {len(tiff.series)} images differ in shape; save the mask alone")
        parts = [series.asarray() for series in tiff.series]
        is_colour = "S" in axes and page.photometric == tifffile.PHOTOMETRIC.RGB
        has_planes = is_colour and not axes.endswith("S")
        # Unless told otherwise, tifffile marks any stack of three or four slices as colour.
        may_be_stack = has_planes and tiff.is_shaped
    pixels = parts[0] if len(parts) == 1 else np.stack(parts)
    if may_be_stack and pixels.dtype == np.uint8:
        raise ValueError(
            "its planes could be slices or colours; save slices with photometric='minisblack', "
            "or colours with the channels last"
        )
    if is_colour and not may_be_stack:
        pixels = np.moveaxis(pixels, axes.index("S") - len(axes), -1)
        return _by_colour(name, "TIFF", pixels, has_alpha=pixels.shape[-1] == 4)
    is_palette = page.photometric == tifffile.PHOTOMETRIC.PALETTE
    return Array(name, pixels, "TIFF by palette index" if is_palette else "TIFF")
