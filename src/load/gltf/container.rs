//! Takes a file's bytes to its JSON document and, in a GLB, its binary chunk, and checks that both are of a kind
//! that can be drawn.

use serde::Deserialize;
use serde_json::error::Category;

use super::schema::{Asset, Document};
use crate::load::{Fault, text};

/// What a GLB file starts with.
pub const GLB_MAGIC: &[u8] = b"glTF";

/// Extensions that a file may require.
const ACCEPTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    // The studio look has its own lights and highlights, and nothing moves, so these are passed over.
    "EXT_lights_image_based",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_xmp_json_ld",
    // Their images are not decoded. As with any texture that cannot be read, that is a warning.
    "EXT_texture_avif",
    "KHR_texture_basisu",
    "MSFT_texture_dds",
];

/// The JSON chunk of a GLB file, and its binary chunk if it has one.
pub fn split_glb(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), Fault> {
    let cut_off = || malformed!("the file is cut short after {} bytes", file.len());
    let word =
        |at: usize| file.get(at..).and_then(<[u8]>::first_chunk).map(|bytes| u32::from_le_bytes(*bytes) as usize);
    check_version(&word(4).ok_or_else(cut_off)?.to_string())?;

    // Bytes beyond the declared length are not the model's. A length that is too great does no harm.
    let end = word(8).ok_or_else(cut_off)?.min(file.len());
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at < end && (json.is_none() || binary.is_none()) {
        let length = word(at).ok_or_else(cut_off)?;
        let chunk = file.get(at + 8..).and_then(|rest| rest.get(..length)).ok_or_else(cut_off)?;
        match &file[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + length;
    }
    let mut json = json.ok_or_else(|| malformed!("the file has no JSON chunk"))?;
    // Some exporters pad with zeros, where the specification asks for spaces.
    while let [text @ .., 0] = json {
        json = text;
    }
    Ok((json, binary))
}

/// The document that `json` holds.
pub fn parse(json: &[u8]) -> Result<Document, Fault> {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }

    let document: Document = match serde_json::from_slice(json) {
        Ok(document) => document,
        Err(error) => {
            // Version 1 has objects where version 2 has lists, and the version is then the more useful complaint.
            if let Ok(Header { asset }) = serde_json::from_slice(json) {
                check_asset(&asset)?;
            }
            return Err(describe(&error));
        }
    };
    check_asset(&document.asset)?;
    match document.extensions_required.iter().find(|name| !ACCEPTED_EXTENSIONS.contains(&name.as_str())) {
        Some(name) => {
            Err(Fault::unsupported(format_args!("it requires the unsupported extension {}", text::quote(name))))
        }
        None => Ok(document),
    }
}

fn check_asset(asset: &Asset) -> Result<(), Fault> {
    if let Some(version) = &asset.version {
        check_version(version.to_string().trim_matches('"'))?;
    }
    match &asset.min_version {
        Some(least) if least != "2.0" => Err(unsupported_version(least)),
        _ => Ok(()),
    }
}

/// Minor versions only add to 2.0, so the major one decides.
fn check_version(version: &str) -> Result<(), Fault> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        _ => Err(unsupported_version(version)),
    }
}

fn unsupported_version(version: &str) -> Fault {
    Fault::unsupported(format_args!("glTF version {} is not supported: convert the file to 2.0", text::quote(version)))
}

/// The column stays in the message, since the JSON is often all on one line.
fn describe(error: &serde_json::Error) -> Fault {
    let (line, column) = (error.line(), error.column());
    let cause = error.to_string().replace(&format!(" at line {line} column "), " at column ");
    let fault = match error.classify() {
        Category::Eof => malformed!("the file is cut short: its JSON ends at column {column}"),
        Category::Syntax | Category::Io => malformed!("not valid JSON: {cause}"),
        Category::Data => malformed!("not valid glTF: {cause}"),
    };
    fault.at_line(line as u64)
}
