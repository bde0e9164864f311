# PyInstaller's recipe. `./build.sh package` runs it.
import shutil
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import licences

from tieout.version import VERSION
from tieout_desktop.preferences import ICON

analysis = Analysis(
    [str(ICON.with_name("__main__.py"))],
    pathex=[str(package.parent) for package in contents.PACKAGES],
    hiddenimports=contents.modules(),
    datas=contents.data(),
    excludes=contents.LEFT_OUT,
)
contents.prune(analysis)
archive = PYZ(analysis.pure)


def program(name, *, console):
    icon = None if sys.platform == "linux" else str(ICON)
    return EXE(
        archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True
    )


programs = [program("Tieout", console=False)]
if sys.platform == "win32":  # There a program has either a window or a terminal.
    programs.append(program("tieout-cli", console=True))
notices = licences.gather(analysis, Path(workpath, "licences"))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, notices, name="Tieout", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Tieout.app",
        icon=str(ICON),
        bundle_identifier="app.tieout.Tieout",
        version=VERSION,
        info_plist={
            "CFBundleLocalizations": ["en", "zh-Hans"],
            "LSApplicationCategoryType": "public.app-category.finance",
            "LSBackgroundOnly": False,
            "NSAppTransportSecurity": {"NSAllowsLocalNetworking": True},
            "NSHighResolutionCapable": True,
        },
    )
elif sys.platform == "linux":
    inside = Path(DISTPATH, "Tieout", "_internal")
    contents.strip(inside)
    (inside / "PySide6/Qt/resources/locales").mkdir(exist_ok=True)  # Or Chromium makes it.
    shutil.copy(ICON, Path(DISTPATH, "Tieout", "tieout.png"))
    for name in ("tieout.desktop", "add-to-menu.sh"):
        shutil.copy(Path(SPECPATH, name), Path(DISTPATH, "Tieout"))
