# Lets ParaView and Python find the installed .deb with no variable set. The folder `plugins` beside
# its programs is the one place that ParaView searches without a change to a file of its own.
set(root "${CPACK_TEMPORARY_DIRECTORY}")
file(MAKE_DIRECTORY "${root}/usr/bin/plugins")
file(CREATE_LINK "../../..${CPACK_PACKAGING_INSTALL_PREFIX}/${CPACK_WINNOW_PLUGIN_DIR}"
  "${root}/usr/bin/plugins/Winnow" SYMBOLIC)
file(WRITE "${root}/usr/lib/python3/dist-packages/winnow.pth"
  "${CPACK_PACKAGING_INSTALL_PREFIX}/${CPACK_WINNOW_PYTHON_DIR}\n")
