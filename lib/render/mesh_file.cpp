#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/commonMetaData.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <opencv2/imgproc.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/render/mesh.hpp"

namespace stimforge {
namespace {

/// Keeps assimp inside one folder, and notes the files that it opened and the first that it could not have.
class FolderAccess : public Assimp::IOSystem {
 public:
  FolderAccess(Path folder, std::set<Path>& opened, std::string& complaint)
      : folder_(std::move(folder)), opened_(opened), complaint_(complaint) {}

  bool Exists(const char* file) const override { return is_inside(file) && files_.Exists(file); }
  [[nodiscard]] char getOsSeparator() const override { return files_.getOsSeparator(); }
  void Close(Assimp::IOStream* stream) override { files_.Close(stream); }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    const bool allowed = is_inside(file);
    Assimp::IOStream* stream = allowed ? files_.Open(file, mode) : nullptr;
    if (stream != nullptr) opened_.insert(Path(file).lexically_normal());
    // assimp would carry on without an OBJ's materials, and paint it gray.
    const bool needed = !allowed || lower_case(Path(file).extension().string()) == ".mtl";
    if (stream == nullptr && needed && complaint_.empty()) {
      complaint_ = fmt::format("it needs '{}', which is not in its folder", Path(file).filename().string());
    }
    return stream;
  }

 private:
  bool is_inside(const char* file) const {
    return stays_inside(Path(file).lexically_normal().lexically_relative(folder_));
  }

  // A member, since assimp 6 forbids deriving from it.
  Assimp::DefaultIOSystem files_;
  Path folder_;
  std::set<Path>& opened_;
  std::string& complaint_;
};

cv::Mat embedded_pixels(const aiTexture& texture) {
  if (texture.mHeight == 0) {
    return decode_image({reinterpret_cast<const char*>(texture.pcData), texture.mWidth}).pixels;
  }
  cv::Mat pixels;
  cv::cvtColor(cv::Mat(texture.mHeight, texture.mWidth, CV_8UC4, texture.pcData), pixels, cv::COLOR_BGRA2RGB);
  return pixels;
}

cv::Mat texture_pixels(const aiScene& scene, std::string name, const Path& folder, std::set<Path>& opened) {
  if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.c_str())) {
    return with_context("texture " + name, [&] { return embedded_pixels(*embedded); });
  }
  name = with_forward_slashes(name);
  // Exporters often keep the path on the author's machine, and put the image beside the mesh.
  const bool is_absolute = name.starts_with('/') || name.find(':') != std::string::npos;
  const Path path = path_within(folder, is_absolute ? Path(name).filename() : Path(name));
  opened.insert(path);
  return read_image(path).pixels;
}

cv::Vec3f finite(const aiVector3D& vector) {
  if (!std::isfinite(vector.x + vector.y + vector.z)) fail("a vertex has a coordinate that is not a number");
  return {vector.x, vector.y, vector.z};
}

/// Gathers the parts of an assimp scene into one mesh.
class Gatherer {
 public:
  Gatherer(const aiScene& scene, Path folder, std::set<Path>& opened)
      : scene_(scene), folder_(std::move(folder)), opened_(opened) {}

  void add(const aiMesh& part) {
    const aiMaterial& material = *scene_.mMaterials[part.mMaterialIndex];
    aiString name;
    unsigned channel = 0;
    const bool textured =
        material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, &channel) == AI_SUCCESS &&
        part.HasTextureCoords(channel);
    const auto texture = textured ? std::optional(texture_index(name.C_Str())) : std::nullopt;

    // A glTF base colour multiplies the other colours. In older formats, they replace the diffuse colour.
    aiColor4D paint(1, 1, 1, 1);
    const bool is_physical = material.Get(AI_MATKEY_BASE_COLOR, paint) == AI_SUCCESS;
    if (!is_physical && !textured && !part.HasVertexColors(0)) material.Get(AI_MATKEY_COLOR_DIFFUSE, paint);
    const cv::Mat_<cv::Vec3f> tints = vertex_colors(part, is_physical);

    const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
    for (unsigned i = 0; i < part.mNumVertices; ++i) {
      const aiVector3D normal = part.HasNormals() ? part.mNormals[i] : aiVector3D();
      const cv::Vec3f uv = textured ? finite(part.mTextureCoords[channel][i]) : cv::Vec3f();
      mesh_.vertices.push_back(
          {finite(part.mVertices[i]),
           std::isnormal(normal.Length()) ? finite(normal / normal.Length()) : cv::Vec3f(),
           {uv[0], 1 - uv[1]},
           finite({paint.r, paint.g, paint.b}).mul(tints(i))});
    }
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const unsigned* corners = face.mIndices;
      add_triangle({{first + corners[0], first + corners[1], first + corners[2]}, texture});
    }
  }

  Mesh finish() {
    if (mesh_.triangles.empty()) fail("it holds no triangles");
    aiString credit;
    if (scene_.mMetaData != nullptr) scene_.mMetaData->Get(AI_METADATA_SOURCE_COPYRIGHT, credit);
    mesh_.credit = credit.C_Str();
    return normalised(std::move(mesh_));
  }

 private:
  /// Files wind their triangles either way, and some leave normals out.
  void add_triangle(Triangle triangle) {
    const auto corner = [&](int i) -> Vertex& { return mesh_.vertices[triangle.corners[i]]; };
    const cv::Vec3f face =
        (corner(1).position - corner(0).position).cross(corner(2).position - corner(0).position);
    for (int i = 0; i < 3; ++i) {
      if (corner(i).normal == cv::Vec3f()) corner(i).normal = cv::normalize(face);
    }
    if (face.dot(corner(0).normal + corner(1).normal + corner(2).normal) < 0) {
      std::swap(triangle.corners[1], triangle.corners[2]);
    }
    mesh_.triangles.push_back(triangle);
  }

  static cv::Mat vertex_colors(const aiMesh& part, bool are_linear) {
    if (!part.HasVertexColors(0)) return cv::Mat(part.mNumVertices, 1, CV_32FC3, cv::Scalar::all(1));
    cv::Mat colors;
    cv::cvtColor(cv::Mat(part.mNumVertices, 1, CV_32FC4, part.mColors[0]), colors, cv::COLOR_RGBA2RGB);
    if (!cv::checkRange(colors)) fail("a vertex has a colour that is not a number");
    return are_linear ? colors : to_linear_light(colors * 255) / 255;
  }

  std::uint32_t texture_index(const std::string& name) {
    const auto [entry, is_new] = textures_.try_emplace(name, mesh_.textures.size());
    if (is_new) mesh_.textures.emplace_back(texture_pixels(scene_, name, folder_, opened_));
    return entry->second;
  }

  const aiScene& scene_;
  Path folder_;
  std::set<Path>& opened_;
  std::map<std::string, std::uint32_t> textures_;
  Mesh mesh_;
};

Mesh import_mesh(const Path& path) {
  std::set<Path> opened;
  std::string complaint;
  Assimp::Importer importer;
  importer.SetIOHandler(new FolderAccess(path.parent_path(), opened, complaint));
  importer.SetPropertyInteger(AI_CONFIG_PP_SBP_REMOVE, aiPrimitiveType_POINT | aiPrimitiveType_LINE);
  importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 50);
  const aiScene* scene =
      importer.ReadFile(path.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                           aiProcess_SortByPType | aiProcess_PreTransformVertices |
                                           aiProcess_GenSmoothNormals | aiProcess_TransformUVCoords);
  if (!complaint.empty()) throw Error(complaint);
  if (scene == nullptr) fail("this is not a mesh that can be read ({})", trim(importer.GetErrorString()));

  Gatherer gatherer(*scene, path.parent_path(), opened);
  for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) gatherer.add(*part);
  Mesh mesh = gatherer.finish();
  opened.erase(path);
  mesh.parts.assign(opened.begin(), opened.end());
  return mesh;
}

}  // namespace

std::shared_ptr<const Mesh> load_mesh(const Path& path) {
  if (InputFile(path).size() == 0) fail("{}: the file is empty", path.string());
  return with_context(path.string(), [&] {
    return std::make_shared<const Mesh>(import_mesh(std::filesystem::absolute(path).lexically_normal()));
  });
}

}  // namespace stimforge
