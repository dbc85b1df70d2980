; Installs for one user. build.py defines ROOT, VERSION, OUTPUT and COMPRESSOR.
; The program has a folder of its own inside $INSTDIR, so that removing it takes nothing that a user saved nearby.

Target amd64-unicode
SetCompressor /SOLID ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true

!define NAME "Dendrogram Explorer"
!define PROGRAM "$INSTDIR\program"
!define PYTHON "${PROGRAM}\pythonw.exe"
!define LAUNCH '-I "${PROGRAM}\launch.py"'
!define ICON "${PROGRAM}\app.ico"
!define CLASSES "Software\Classes"
!define PROJECT "DendrogramExplorer.Project"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\DendrogramExplorer"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"

!include MUI2.nsh
!include FileFunc.nsh
!define MUI_ICON "${ROOT}/app.ico"
!define MUI_UNICON "${ROOT}/app.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} for you alone. It needs no administrator rights."
!define MUI_FINISHPAGE_RUN "${PYTHON}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-I $\"${PROGRAM}\launch.py$\""
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows does not let a running program be deleted, which tells whether it is open.
!macro RemoveProgram
  retry:
  ClearErrors
  Delete "${PYTHON}"
  IfErrors 0 closed
  MessageBox MB_RETRYCANCEL "Close ${NAME} first." /SD IDCANCEL IDRETRY retry
  Abort
  closed:
  RMDir /r "${PROGRAM}"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "${PROGRAM}"
  File /r "${ROOT}/*"
  SetOutPath "$INSTDIR"
  File "dendrogram-explorer.cmd"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; The folder that the shortcut starts in.
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PYTHON}" '${LAUNCH}' "${ICON}"

  WriteRegStr HKCU "${CLASSES}\.dendro" "" "${PROJECT}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}" "" "${NAME} project"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\shell\open" "FriendlyAppName" "${NAME}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\shell\open\command" "" '"${PYTHON}" ${LAUNCH} "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" "DisplayName" "${NAME}"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\dendrogram-explorer.cmd"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${CLASSES}\.dendro"
  DeleteRegKey HKCU "${CLASSES}\${PROJECT}"
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}
SectionEnd
