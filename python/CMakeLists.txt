# A wheel holds no symbolic links, so the package gets the library itself under its plain name.
install(FILES $<TARGET_FILE:ica> DESTINATION icalib RENAME libica.so COMPONENT python)
