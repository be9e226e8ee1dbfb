"""DXF drawings, by ezdxf. That takes half a second to import, so only functions that need it do."""
